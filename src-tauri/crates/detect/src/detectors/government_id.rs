//! Government identifiers that their layout and check digits give away, with no label.
//!
//! After a label, any plausible number counts: see `labels.txt`.

use super::Pass;
use super::checksum::{luhn, number, remainder, value, verhoeff, weighted};
use super::figure::{self, Shape};
use crate::Class;
use crate::text::{Steps, compact};

/// One way of writing an identifier.
struct Format {
    kind: &'static str,
    /// `9` is a digit, `A` a capital, `X` either, and anything else itself.
    layout: &'static str,
    /// Gets the symbols without separators.
    is_valid: fn(&[u8]) -> bool,
    /// The layout as bits, so that most formats are ruled out in one step.
    shape: Shape,
    symbols: u64,
    /// The layout's places and the one after it.
    reach: u64,
}

const fn format(kind: &'static str, layout: &'static str, is_valid: fn(&[u8]) -> bool) -> Format {
    let (mut shape, mut symbols, mut place) = (Shape { digits: 0, capitals: 0 }, 0, 0);
    while place < layout.len() {
        match layout.as_bytes()[place] {
            b'9' => shape.digits |= 1 << place,
            b'A' => shape.capitals |= 1 << place,
            _ => {}
        }
        if layout.as_bytes()[place].is_ascii_alphanumeric() {
            symbols |= 1 << place;
        }
        place += 1;
    }
    Format { kind, layout, is_valid, shape, symbols, reach: (2 << layout.len()) - 1 }
}

static FORMATS: [Format; 40] = [
    format("US Social Security number", "999-99-9999", us_ssn),
    format("US taxpayer number", "999-99-9999", |s| {
        s[0] == b'9' && matches!(number(&s[3..5]), 70..=88 | 90..=92 | 94..=99)
    }),
    format("UK National Insurance number", "AA999999A", uk_nino),
    format("UK National Insurance number", "AA 99 99 99 A", uk_nino),
    format("Irish PPS number", "9999999A", irish_pps),
    format("Irish PPS number", "9999999AA", irish_pps),
    format("French social security number", "9 99 99 9X 999 999 99", french_nir),
    format("French social security number", "999999X999999 99", french_nir),
    format("French social security number", "999999X99999999", french_nir),
    format("Spanish identity number", "X9999999A", spanish_dni),
    format("Spanish identity number", "X9999999-A", spanish_dni),
    format("Spanish identity number", "A-9999999-A", spanish_dni),
    format("Spanish identity number", "99.999.999-A", spanish_dni),
    format("Italian tax code", "AAAAAA99A99A999A", |s| b"ABCDEHLMPRST".contains(&s[8])),
    format("German pension number", "99 999999 A 999", |s| is_day_month(&s[2..])),
    format("Belgian national number", "99.99.99-999.99", belgian_number),
    format("Swiss social security number", "999.9999.9999.99", swiss_ahv),
    format("Swiss social security number", "9999999999999", swiss_ahv),
    format("Swedish personal number", "999999-9999", swedish_number),
    format("Swedish personal number", "99999999-9999", |s| {
        matches!(number(&s[..2]), 19 | 20) && swedish_number(&s[2..])
    }),
    format("Finnish identity code", "999999-999X", finnish_code),
    format("Finnish identity code", "999999A999X", finnish_code),
    format("Czech birth number", "999999/9999", |s| {
        remainder(s, 11) == 0 && is_date(number(&s[2..4]) % 50, number(&s[4..6]))
    }),
    format("Canadian Social Insurance number", "999-999-999", |s| !b"08".contains(&s[0]) && luhn(s)),
    format("Brazilian CPF", "999.999.999-99", brazilian_cpf),
    format("Mexican CURP", "AAAA999999AAAAAAX9", |s| is_month_day(&s[6..]) && b"HMX".contains(&s[10])),
    format("Mexican tax number", "AAAA999999XXX", |s| {
        is_month_day(&s[6..]) && b"AEIOUX".contains(&s[1]) && value(s[10]) > 9
    }),
    format("Chilean RUT", "99.999.999-X", chilean_rut),
    format("Chilean RUT", "9.999.999-X", chilean_rut),
    format("Argentine CUIL", "99-99999999-9", |s| {
        s[0] == b'2' && weighted(s, [5, 4, 3, 2, 7, 6, 5, 4, 3, 2, 1]).is_multiple_of(11)
    }),
    format("Indian Aadhaar number", "9999 9999 9999", |s| s[0] >= b'2' && verhoeff(s)),
    format("Indian PAN", "AAAAA9999A", |s| s[3] == b'P'),
    format("Pakistani identity number", "99999-9999999-9", |s| (b'1'..=b'7').contains(&s[0])),
    format("Chinese identity number", "99999999999999999X", chinese_number),
    format("Taiwanese identity number", "A999999999", taiwanese_number),
    format("Hong Kong identity number", "A999999(X)", |s| {
        (36 * 9 + weighted(s, (1..=8).rev())).is_multiple_of(11)
    }),
    format("Korean resident number", "999999-9999999", |s| {
        is_month_day(&s[2..]) && (b'1'..=b'8').contains(&s[6])
    }),
    format("Singapore identity number", "A9999999A", singapore_nric),
    format("Emirates ID", "999-9999-9999999-9", |s| s.starts_with(b"784")),
    format("South African identity number", "999999 9999 999", |s| {
        is_month_day(&s[2..]) && s[10] <= b'1' && luhn(s)
    }),
];

/// An identifier whose first word with a digit is at `start`.
pub(super) fn at(pass: &mut Pass, start: usize, shape: Shape) -> Option<usize> {
    let text = pass.text;
    let before = |back: usize| text.byte_before(start, back);
    // A National Insurance number starts with a group of two letters.
    let follows_letters = before(1) == b' '
        && before(2).is_ascii_uppercase()
        && before(3).is_ascii_uppercase()
        && !before(4).is_ascii_alphanumeric();
    follows_letters
        .then(|| {
            matching(
                pass,
                start - 3,
                Shape { digits: shape.digits << 3, capitals: shape.capitals << 3 | 0b11 },
            )
        })
        .flatten()
        .or_else(|| matching(pass, start, shape))
}

fn matching(pass: &mut Pass, start: usize, shape: Shape) -> Option<usize> {
    let text = pass.text;
    let has_shape = |format: &&Format| {
        (shape.digits | shape.capitals) & format.reach == format.symbols
            && shape.digits & format.shape.digits == format.shape.digits
            && shape.capitals & format.shape.capitals == format.shape.capitals
    };
    let (format, span) = FORMATS.iter().filter(has_shape).find_map(|format| {
        let span = start..start + format.layout.len();
        let written = text.get(span.clone())?;
        let separated =
            format.layout.bytes().zip(written.bytes()).all(|(l, w)| l.is_ascii_alphanumeric() || l == w);
        let symbols = separated.then(|| compact(written))?;
        let is_whole = figure::ends_at(text, span.end) && !figure::is_in_a_row(text, &span);
        (is_whole && (format.is_valid)(symbols.as_bytes()) && !figure::is_dummy(&symbols))
            .then_some((format, span))
    })?;
    (!figure::is_serial(pass, start)).then(|| pass.report(Class::GovernmentId, format.kind, span))?
}

fn is_date(month: u32, day: u32) -> bool {
    (1..=12).contains(&month) && (1..=31).contains(&day)
}

fn is_month_day(s: &[u8]) -> bool {
    is_date(number(&s[..2]), number(&s[2..4]))
}

fn is_day_month(s: &[u8]) -> bool {
    is_date(number(&s[2..4]), number(&s[..2]))
}

fn us_ssn(s: &[u8]) -> bool {
    !matches!(number(&s[..3]), 0 | 666 | 900..) && number(&s[3..5]) > 0 && number(&s[5..]) > 0
}

fn uk_nino(s: &[u8]) -> bool {
    let unused = [b"BG", b"GB", b"KN", b"NK", b"NT", b"TN", b"ZZ"];
    !b"DFIQUV".contains(&s[0])
        && !b"DFIOQUV".contains(&s[1])
        && s[8] <= b'D'
        && !unused.iter().any(|prefix| s.starts_with(*prefix))
}

fn irish_pps(s: &[u8]) -> bool {
    let extra = s.get(8).filter(|&&letter| letter != b'W').map_or(0, |letter| value(*letter) - 9);
    b"WABCDEFGHIJKLMNOPQRSTUV"[((weighted(s, (2..=8).rev()) + 9 * extra) % 23) as usize] == s[7]
}

fn french_nir(s: &[u8]) -> bool {
    // Corsica's departments 2A and 2B count as 19 and 18.
    let department: &[u8] = match &s[5..7] {
        b"2A" => b"19",
        b"2B" => b"18",
        other => other,
    };
    let key = 97 - remainder(s[..5].iter().chain(department).chain(&s[7..13]), 97);
    b"12".contains(&s[0]) && is_date(number(&s[3..5]), 1) && key == number(&s[13..])
}

fn spanish_dni(s: &[u8]) -> bool {
    // A foreigner's number starts with X, Y or Z for 0, 1 or 2.
    let first = if s[0] >= b'X' { s[0] - b'X' + b'0' } else { s[0] };
    first.is_ascii_digit()
        && b"TRWAGMYFPDXBNJZSQVHLCKE"[remainder([first].iter().chain(&s[1..8]), 23) as usize] == s[8]
}

fn belgian_number(s: &[u8]) -> bool {
    let prefixes: [&[u8]; 2] = [b"", b"2"];
    prefixes
        .iter()
        .any(|born_since_2000| 97 - remainder(born_since_2000.iter().chain(&s[..9]), 97) == number(&s[9..]))
}

fn swiss_ahv(s: &[u8]) -> bool {
    s.starts_with(b"756") && weighted(s, [1, 3].into_iter().cycle()).is_multiple_of(10)
}

fn swedish_number(s: &[u8]) -> bool {
    is_date(number(&s[2..4]), number(&s[4..6]) % 60) && luhn(s)
}

fn finnish_code(s: &[u8]) -> bool {
    let [individual @ .., check] = &s[s.len() - 4..] else { return false };
    is_day_month(s)
        && b"0123456789ABCDEFHJKLMNPRSTUVWXY"[remainder(s[..6].iter().chain(individual), 31) as usize]
            == *check
}

fn brazilian_cpf(s: &[u8]) -> bool {
    [9, 10]
        .into_iter()
        .all(|length| weighted(s, (2..=length + 1).rev()) * 10 % 11 % 10 == value(s[length as usize]))
}

fn chilean_rut(s: &[u8]) -> bool {
    let Some((check, body)) = s.split_last() else { return false };
    let sum: u32 = body.iter().rev().zip((2..=7).cycle()).map(|(&digit, weight)| value(digit) * weight).sum();
    b"0K987654321"[(sum % 11) as usize] == *check
}

fn chinese_number(s: &[u8]) -> bool {
    let sum = s[..17].iter().fold(0, |sum, &digit| (sum + value(digit)) * 2 % 11);
    matches!(number(&s[6..10]), 1920..=2040)
        && is_month_day(&s[10..])
        && b"10X98765432"[sum as usize] == s[17]
}

fn taiwanese_number(s: &[u8]) -> bool {
    let area =
        b"ABCDEFGHJKLMNPQRSTUVXYWZIO".iter().position(|letter| *letter == s[0]).unwrap_or(0) as u32 + 10;
    b"12".contains(&s[1])
        && (area / 10 + area % 10 * 9 + weighted(&s[1..], [8, 7, 6, 5, 4, 3, 2, 1, 1])).is_multiple_of(10)
}

fn singapore_nric(s: &[u8]) -> bool {
    let sum = weighted(&s[1..], [2, 7, 6, 5, 4, 3, 2]) + if b"TG".contains(&s[0]) { 4 } else { 0 };
    let letters = if b"ST".contains(&s[0]) { b"JZIHGFEDCBA" } else { b"XWUTRQPNMLK" };
    b"STFG".contains(&s[0]) && letters[(sum % 11) as usize] == s[8]
}
