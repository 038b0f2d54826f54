//! Where somebody lives or is: street addresses, postcodes and coordinates.

mod address;
mod coordinates;
mod postcode;

use std::ops::Range;

pub(super) use address::{labelled_address, post_box};
pub(super) use coordinates::{degrees, labelled_point};
pub(super) use postcode::labelled_postcode;

use super::Pass;
use crate::Class;
use crate::text::Mix;

/// The location that the number `word` is part of. Returns its end.
pub(super) fn at_number(pass: &mut Pass, word: &Range<usize>, mix: Mix) -> Option<usize> {
    if word.start < pass.done.address || word.len() > 7 {
        return None;
    }
    let (kind, span) = coordinates::at(pass, word)
        .map(|span| ("pair of coordinates", span))
        .or_else(|| address::at(pass, word, mix).map(|span| ("street address", span)))
        .or_else(|| {
            let code = postcode::unmistakable(pass, word)?;
            Some(
                address::start_before(pass, code.start)
                    .map_or(("postcode", code.clone()), |start| ("street address", start..code.end)),
            )
        })?;
    pass.done.address = span.end;
    pass.report(Class::Location, kind, span)
}
