//! Measures that tell generated strings from words.

/// How many bytes of each sort a string has.
#[derive(Clone, Copy)]
pub(crate) struct Mix {
    pub lower: usize,
    pub upper: usize,
    pub digits: usize,
}

impl Mix {
    #[inline]
    pub fn of(bytes: &[u8]) -> Self {
        // The three counts share one sum, 21 bits each, so that a byte costs one addition.
        const MOST: usize = (1 << 21) - 1;
        static WEIGHTS: [u64; 256] = {
            let (mut weights, mut b) = ([0; 256], 0_u8);
            while b < 128 {
                weights[b as usize] = b.is_ascii_lowercase() as u64
                    | (b.is_ascii_uppercase() as u64) << 21
                    | (b.is_ascii_digit() as u64) << 42;
                b += 1;
            }
            weights
        };
        let sum: u64 = bytes[..bytes.len().min(MOST)].iter().map(|&b| WEIGHTS[usize::from(b)]).sum();
        Mix { lower: sum as usize & MOST, upper: (sum >> 21) as usize & MOST, digits: (sum >> 42) as usize }
    }

    pub fn letters(self) -> usize {
        self.lower + self.upper
    }
}

/// How often `text` goes from lower to upper case, or between a letter and a digit. Random letters
/// and digits switch at nearly every second place, identifiers at about every seventh.
pub(crate) fn switches(text: &str) -> usize {
    let switch = |a: u8, b: u8| {
        (a.is_ascii_lowercase() && b.is_ascii_uppercase())
            || (a.is_ascii_alphabetic() && b.is_ascii_digit())
            || (a.is_ascii_digit() && b.is_ascii_alphabetic())
    };
    text.as_bytes().windows(2).filter(|pair| switch(pair[0], pair[1])).count()
}
