//! Check-digit arithmetic that several formats share. Inputs are ASCII digits and capitals.

/// The value of a digit, or of a letter counted from A as 10.
pub(super) fn value(symbol: u8) -> u32 {
    char::from(symbol).to_digit(36).unwrap_or(0)
}

/// The sum of each symbol's value times its weight.
pub(super) fn weighted(symbols: &[u8], weights: impl IntoIterator<Item = u32>) -> u32 {
    symbols.iter().zip(weights).map(|(&symbol, weight)| value(symbol) * weight).sum()
}

/// The remainder of the number that `symbols` spell, a letter counting as two digits.
pub(super) fn remainder<'a>(symbols: impl IntoIterator<Item = &'a u8>, divisor: u32) -> u32 {
    symbols
        .into_iter()
        .map(|&symbol| value(symbol))
        .fold(0, |rest, v| (rest * if v > 9 { 100 } else { 10 } + v) % divisor)
}

/// The number that a few digits spell.
pub(super) fn number(digits: &[u8]) -> u32 {
    remainder(digits, 10_000_000)
}

pub(super) fn luhn(digits: &[u8]) -> bool {
    let doubled = digits.iter().rev().enumerate().map(|(place, &digit)| value(digit) << (place % 2));
    doubled.map(|v| v / 10 + v % 10).sum::<u32>().is_multiple_of(10)
}

/// Verhoeff's check, computed in the symmetry group of the pentagon.
pub(super) fn verhoeff(digits: &[u8]) -> bool {
    const PERMUTATION: [u32; 10] = [1, 5, 7, 6, 2, 8, 3, 0, 9, 4];
    let product = |a: u32, b: u32| {
        let turn = if a < 5 { (a + b) % 5 } else { (a + 10 - b) % 5 };
        turn + if (a < 5) == (b < 5) { 0 } else { 5 }
    };
    let permuted = |(place, &digit): (usize, &u8)| {
        (0..place % 8).fold(value(digit) % 10, |v, _| PERMUTATION[v as usize])
    };
    digits.iter().rev().enumerate().map(permuted).fold(0, product) == 0
}
