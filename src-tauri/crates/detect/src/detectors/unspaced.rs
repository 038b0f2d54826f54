//! Labels and addresses in Chinese, Japanese and Korean, which the word splitter cannot see.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use super::pair::{Link, Value};
use super::{Pass, labelled};
use crate::Class;
use crate::lexicon::Reader;
use crate::text::{Steps, has_digit};

/// Labels, by the English key that means the same.
const LABELS: [(&str, &[&str]); 11] = [
    ("password", &["密码", "密碼", "口令", "パスワード", "暗証番号", "비밀번호"]),
    ("api key", &["密钥", "令牌", "APIキー", "トークン"]),
    ("card number", &["卡号", "卡號", "カード番号", "카드번호"]),
    ("bank account", &["银行账号", "銀行帳號", "口座番号", "계좌번호"]),
    (
        "national id",
        &["身份证号码", "身份证号", "身份证", "身分證字號", "マイナンバー", "個人番号", "주민등록번호"],
    ),
    ("passport", &["护照号码", "护照号", "護照號碼", "旅券番号", "パスポート番号", "여권번호"]),
    (
        "phone",
        &[
            "电话号码",
            "电话",
            "電話番号",
            "電話",
            "手机号码",
            "手机号",
            "手机",
            "携帯番号",
            "전화번호",
            "휴대폰",
        ],
    ),
    ("street", &["住址", "收货地址", "家庭地址", "住所", "주소"]),
    ("address", &["地址"]),
    ("full name", &["姓名", "氏名", "お名前", "收件人", "성명"]),
    ("medical history", &["诊断", "診断名", "病名", "病史", "既往歴", "진단명"]),
];

static MATCHER: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| {
    AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostLongest)
        .build(LABELS.iter().flat_map(|(_, words)| *words))
        .ok()
});

fn is_unspaced_lead(byte: u8) -> bool {
    (0xE3..=0xED).contains(&byte)
}

/// Reads the value after each label.
pub(super) fn find(pass: &mut Pass) {
    let text = pass.text;
    let has_lead = |chunk: &[u8]| chunk.iter().fold(false, |found, &b| found | is_unspaced_lead(b));
    if let Some(field) = pass.field.filter(|field| !field.is_ascii())
        && let Some((key, _)) =
            LABELS.iter().find(|(_, words)| words.iter().any(|word| field.ends_with(word)))
    {
        read(pass, key, Value { span: text.trimmed(0..text.len()), link: Link::Field, delimited: true });
    }
    if !text.as_bytes().chunks(256).any(has_lead) {
        return;
    }
    for found in MATCHER.iter().flat_map(|matcher| matcher.find_iter(text)) {
        let mut keys = LABELS.iter().flat_map(|(key, words)| words.iter().map(move |_| key));
        let Some(key) = keys.nth(found.pattern().as_usize()) else { continue };
        let rest = text[found.end()..text.line_end(found.end(), 24)].trim_start_matches([' ', '"', '\'']);
        let link = if rest.starts_with([':', '：', '=']) { Link::Assigned } else { Link::Said };
        let rest =
            rest.trim_start_matches([':', '：', '=', '是', '为', '為', 'は', '는', '은', ' ', '\u{3000}']);
        // With no sign between them, more of the same script only goes on with the sentence.
        if link == Link::Assigned || !rest.starts_with(|c| c >= '\u{3000}') || rest.starts_with('「') {
            read(pass, key, Value::at(text, text.line_end(found.end(), 24) - rest.len(), link));
        }
    }
}

fn read(pass: &mut Pass, key: &str, mut value: Value) -> Option<usize> {
    let label = labelled::label_of(key)?;
    let text = &pass.text
        [value.span.start..pass.text.floor_char_boundary(value.span.end.min(value.span.start + 256))];
    let is_native = is_unspaced_lead(text.byte(0));
    let ends = |c: char| if is_native { "，。、；,;\"".contains(c) } else { c >= '\u{3000}' };
    let text = text[..text.find(ends).unwrap_or(text.len())].trim_end();
    value.span.end = value.span.start + text.len();
    if !is_native {
        return labelled::read(pass, label, &value);
    }
    let length = text.chars().count();
    let fits = match label.reader {
        Reader::Street | Reader::Address => (6..60).contains(&length) && has_digit(text),
        _ if label.class == Class::Name => (2..8).contains(&length),
        _ => label.class == Class::Health && (2..30).contains(&length),
    };
    (fits && value.is_assigned()).then(|| pass.report(label.class.clone(), label.kind, value.span))?
}
