//! Tables whose headings label the cells below: CSV, TSV, Markdown, SQL inserts and rows as arrays.

use std::ops::Range;

use super::pair::{self, Link, Value};
use super::{Pass, labelled};
use crate::lexicon::Label;
use crate::text::{Steps, is_in};

const DELIMITERS: &[u8] = b",;|\t";
const LONGEST_HEADER: usize = 1024;
const LONGEST_ROW: usize = 16 * 1024;

/// A row's cells, without their quotes, and where it ends.
struct Row {
    cells: Vec<Range<usize>>,
    end: usize,
}

/// Reads the table whose header has `key` in it, if there is one.
pub(super) fn at_heading(pass: &mut Pass, key: &Range<usize>) {
    let text = pass.text;
    if key.start < pass.done.table {
        return;
    }
    let after = text.byte(text.skip(key.end, 24, |b| is_in(b, b"\"'` *")));
    let delimiter = if is_in(after, DELIMITERS) {
        after
    } else if is_in(after, b"\r\n)]") {
        text.byte_before(text.skip_back(key.start, 48, is_heading_byte), 1)
    } else {
        return;
    };
    if !is_in(delimiter, DELIMITERS) {
        return;
    }
    let in_header = |b: u8| is_heading_byte(b) || b == delimiter;
    let start = text.skip_back(key.start, LONGEST_HEADER.min(key.start - pass.done.table), in_header);
    let end = text.skip(key.end, LONGEST_HEADER, in_header);
    pass.done.table = end;
    let read_to = match text.byte(end) {
        b')' | b']' => tuples(pass, start, end),
        b'\r' | b'\n' if delimiter == b',' && text[start..end].trim_end().ends_with(',') => {
            // A list that goes on: the columns of an insert, or the arguments of a call.
            pass.done.table = text.skip(end, LONGEST_HEADER, |b| in_header(b) || b.is_ascii_whitespace());
            tuples(pass, start, pass.done.table)
        }
        b'\r' | b'\n' => lines(pass, start, delimiter),
        _ => None,
    };
    pass.done.table = read_to.unwrap_or(0).max(pass.done.table);
}

fn is_heading_byte(b: u8) -> bool {
    b.is_ascii_alphanumeric() || !b.is_ascii() || is_in(b, b" _-./#*\"'`")
}

/// One row a line, under the header at `start`.
fn lines(pass: &mut Pass, start: usize, delimiter: u8) -> Option<usize> {
    let text = pass.text;
    // The quote that opens a string holding the whole table is no part of the first heading.
    let header_line = &text[start..text.line_end(start, 2 * LONGEST_HEADER)];
    let start = start
        + header_line.find('"').filter(|_| header_line.matches('"').count() == 1).map_or(0, |at| at + 1);
    let header = row(text, start, delimiter, b'\n');
    let labels = labels(text, &header)?;
    let mut end = header.end;
    while end < text.len() {
        let row = row(text, text.ceil_char_boundary(end + 1), delimiter, b'\n');
        let is_rule = text[end..row.end].bytes().all(|b| b.is_ascii_whitespace() || is_in(b, b"-+|:="));
        if row.cells.len() != labels.len() && !(is_rule && end == header.end) {
            break;
        }
        if !is_rule {
            read_row(pass, &labels, &row);
        }
        end = row.end;
    }
    Some(end)
}

/// `(a, b) VALUES (1, 2), (3, 4)` or `["a", "b"], [1, 2]`, with the header's inside at `start..end`.
fn tuples(pass: &mut Pass, start: usize, end: usize) -> Option<usize> {
    let text = pass.text;
    let close = text.byte(end);
    let open = if close == b')' { b'(' } else { b'[' };
    let start =
        text.skip_back(start, LONGEST_HEADER, |b| is_heading_byte(b) || b == b',' || b.is_ascii_whitespace());
    let first = text.skip(end, 40, |b| b != open);
    let is_table = match close {
        b')' => text[end..first].trim_start_matches(')').trim().eq_ignore_ascii_case("values"),
        b']' => text[start..end].trim_start().starts_with(['"', '\'']) && text.byte(end + 1) == b',',
        _ => false,
    };
    if !is_table || text.byte_before(start, 1) != open {
        return None;
    }
    let labels = labels(text, &row(text, start, b',', close))?;
    let mut end = first;
    loop {
        let start = text.skip(end, 64, |b| b.is_ascii_whitespace() || b == b',' || b == open);
        if !text[end..start].contains(char::from(open)) {
            return Some(end);
        }
        let row = row(text, start, b',', close);
        if row.cells.len() != labels.len() {
            return Some(row.end);
        }
        read_row(pass, &labels, &row);
        end = text.ceil_char_boundary(row.end + 1);
    }
}

fn labels(text: &str, header: &Row) -> Option<Vec<Option<&'static Label>>> {
    let headings = header.cells.iter().map(|cell| &text[cell.clone()]);
    // A sentence with commas in it has longer parts than a header has.
    let is_header =
        header.cells.len() > 1 && headings.clone().skip(1).all(|heading| heading.split(' ').count() <= 4);
    is_header.then(|| headings.map(labelled::label_of).collect())
}

fn read_row(pass: &mut Pass, labels: &[Option<&'static Label>], row: &Row) {
    for (label, cell) in labels.iter().zip(&row.cells) {
        if let Some(label) = label {
            labelled::read(pass, label, &Value { span: cell.clone(), link: Link::Field, delimited: true });
        }
    }
}

fn row(text: &str, start: usize, delimiter: u8, close: u8) -> Row {
    let limit = text.floor_char_boundary(start + LONGEST_ROW);
    let (mut cells, mut at) = (Vec::new(), start);
    loop {
        at = text.skip(at, limit - at, |b| b.is_ascii_whitespace() && b != delimiter && b != close);
        let inside = pair::quoted(text, &(at..text.floor_char_boundary(limit.min(at + 512))));
        let mut end = inside.as_ref().map_or(at, |inside| inside.end);
        let mut depth = 0_usize;
        while end < limit && (depth > 0 || (text.byte(end) != delimiter && text.byte(end) != close)) {
            // Only SQL has calls, such as `NOW()`, in its cells.
            match text.byte(end) {
                b'(' if close == b')' => depth += 1,
                b')' => depth = depth.saturating_sub(1),
                _ => {}
            }
            end += 1;
        }
        cells.push(inside.unwrap_or_else(|| {
            let bare = &text[at..end];
            text.trimmed(at..at + bare.find('"').unwrap_or(bare.len()))
        }));
        if end == limit || text.byte(end) == close {
            return Row { cells, end };
        }
        at = end + 1;
    }
}
