use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Echo, Key, Memory};

const NOTE: &str =
    "The board agreed to close the Leeds depot in March, and to tell the drivers only after the audit.";

fn random(mut state: u64) -> impl FnMut() -> u64 {
    move || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state ^ state >> 32).wrapping_mul(0xd6e8feb86659fd93)
    }
}

fn knowing(text: &str) -> Memory<&'static str> {
    let memory = Memory::new(Key::new(random(1)));
    memory.remember(text, 0, &Echo::default(), &"notes", 7);
    memory
}

fn quoted<'a>(memory: &Memory<&str>, text: &'a str) -> Vec<&'a str> {
    memory.find(text).into_iter().map(|quote| &text[quote.span]).collect()
}

fn noise(seed: u64, bytes: usize) -> String {
    let mut next = random(seed);
    (0..bytes).map(|_| char::from(b"abcdefghijklmnopqrstuvwxyz     "[(next() >> 40) as usize % 31])).collect()
}

#[test]
fn a_quote_is_found_with_its_tag_and_time_and_nothing_around_it() {
    let text = format!(
        "Hello, a few things from me before the weekend.\n{NOTE}\nThat is all that I have for now, goodbye."
    );
    let quotes = knowing(NOTE).find(&text);
    assert_eq!(quotes.len(), 1);
    assert_eq!(quotes[0].seen, [("notes", 7)]);
    let span = &text[quotes[0].span.clone()];
    assert!(
        span.contains("agreed to close the Leeds depot in March, and to tell the drivers")
            && span.len() <= NOTE.len() + 10,
        "{span}"
    );
}

#[test]
fn a_quote_survives_wrapping_case_punctuation_and_json_escapes() {
    let memory = knowing(NOTE);
    for changed in [
        NOTE.replace(' ', "\n> "),
        NOTE.to_uppercase(),
        NOTE.replace(' ', "-"),
        NOTE.replace(' ', "\\n"),
        NOTE.replace('e', "e\u{200b}"),
    ] {
        assert_eq!(quoted(&memory, &changed).len(), 1, "{changed}");
    }
}

#[test]
fn other_scripts_are_quoted_too() {
    let russian = "Совет решил закрыть склад в марте и сообщить водителям только после проверки";
    assert_eq!(quoted(&knowing(russian), &russian.to_uppercase()).len(), 1);
    let chinese = "董事会同意在三月关闭利兹仓库并且在审计之后才通知所有司机和客户以及供应商";
    assert_eq!(quoted(&knowing(chinese), chinese).len(), 1);
}

#[test]
fn a_few_shared_words_are_no_quote() {
    assert!(
        quoted(&knowing(NOTE), "The board agreed to a party for the drivers only after lunch in March.")
            .is_empty()
    );
    assert!(quoted(&knowing(&noise(2, 300_000)), &noise(3, 300_000)).is_empty());
}

#[test]
fn a_paragraph_deep_in_a_long_result_is_found() {
    let text = noise(4, 300_000);
    assert!(!quoted(&knowing(&text), &text[250_000..250_300]).is_empty());
}

#[test]
fn an_echo_is_not_remembered() {
    let memory = knowing("");
    let mut echo = Echo::default();
    memory.echo(&mut echo, NOTE);
    memory.remember(&format!("Saved: {NOTE}"), 0, &echo, &"notes", 7);
    assert!(quoted(&memory, NOTE).is_empty());
}

#[test]
fn a_short_value_is_found_as_whole_words_unless_it_is_an_ordinary_word() {
    let memory = knowing("");
    memory.remember_short("Tr0ub4dor&3", &"vault", 7);
    memory.remember_short("postgres", &"vault", 7);
    assert_eq!(quoted(&memory, "https://x.example/v/tr0ub4dor-3/logo.png"), ["tr0ub4dor-3"]);
    assert_eq!(quoted(&memory, r"log in with\nTr0ub4dor&3\nthanks"), ["Tr0ub4dor&3"]);
    assert!(quoted(&memory, "we run postgres, Tr0ub4dor and 3 more").is_empty());
}

#[test]
fn the_oldest_text_is_forgotten_and_memory_stays_bounded() {
    let memory = knowing(NOTE);
    let mut next = random(5);
    for _ in 0..5000 {
        memory.add(&std::array::from_fn::<_, 500, _>(|_| next()), &"flood", 8);
    }
    assert!(quoted(&memory, NOTE).is_empty());
    assert!(memory.tables.read().iter().map(super::Table::bytes).sum::<usize>() <= 36 << 20);
    memory.remember(NOTE, 0, &Echo::default(), &"notes", 9);
    assert_eq!(quoted(&memory, NOTE).len(), 1);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn spans_lie_on_character_boundaries(text in "(\\PC|[a-z \\\\]){0,200}", short in "\\PC{0,14}") {
        let memory = knowing(&text);
        memory.remember_short(&short, &"vault", 7);
        quoted(&memory, &format!("{text}{short} {short}"));
    }
}
