//! Reading a stream of server-sent events, within the limit on a message.

use std::io;
use std::time::Duration;

use futures::TryStreamExt;
use reqwest::Response;
use tokio::io::AsyncBufRead;
use tokio_util::io::StreamReader;

use crate::client::wire::{Line, Lines, MAX_MESSAGE};

pub struct Event {
    /// Its `event` field, or empty.
    pub name: Vec<u8>,
    pub data: Vec<u8>,
}

/// Where a legacy stream can be taken up again.
#[derive(Default)]
pub struct Position {
    pub last_id: Option<Vec<u8>>,
    /// How long the server wants a client to wait before it reconnects.
    pub retry: Option<Duration>,
}

pub struct Events(Lines<Box<dyn AsyncBufRead + Send + Unpin>>);

impl Events {
    pub fn new(response: Response) -> Self {
        let body =
            StreamReader::new(response.bytes_stream().map_err(|error| io::Error::other(error.without_url())));
        Self::from_reader(Box::new(body))
    }

    fn from_reader(reader: Box<dyn AsyncBufRead + Send + Unpin>) -> Self {
        let limit = MAX_MESSAGE + "data: \r".len();
        Self(Lines::new(reader, limit, limit))
    }

    /// The next whole event. One that is too large is a `FileTooLarge` error.
    pub async fn next(&mut self, position: &mut Position) -> io::Result<Option<Event>> {
        let mut event = Event { name: Vec::new(), data: Vec::new() };
        let mut id = None;
        while let Some(Line { bytes: mut line, .. }) = self.0.next().await? {
            if line.is_empty() {
                position.last_id = id.or(position.last_id.take());
                return Ok(Some(event));
            }
            let colon = memchr::memchr(b':', &line).unwrap_or(line.len());
            let start = (colon + 1 + usize::from(line.get(colon + 1) == Some(&b' '))).min(line.len());
            let value = &line[start..];
            match line[..colon].strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line[..colon]) {
                b"data" if event.data.is_empty() => {
                    // Blanking the field's name leaves valid JSON, and saves moving a large line.
                    line[..start].fill(b' ');
                    event.data = line;
                }
                b"data" if event.data.len() + value.len() > MAX_MESSAGE => {
                    return Err(io::ErrorKind::FileTooLarge.into());
                }
                b"data" => {
                    event.data.push(b'\n');
                    event.data.extend_from_slice(value);
                }
                b"event" => event.name = value.to_vec(),
                b"id" => id = Some(value.to_vec()),
                b"retry" if let Ok(ms) = String::from_utf8_lossy(value).parse() => {
                    position.retry = Some(Duration::from_millis(ms));
                }
                _ => {}
            }
        }
        // Some servers close the stream without the blank line that ends its last event.
        Ok(Some(event).filter(|event| event.data.ends_with(b"}") && id.is_none()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn comments_and_unknown_fields_are_skipped_and_data_lines_joined() {
        let stream = "\u{feff}id: 4\r\n: alive\r\nodd\r\nretry: 250\r\nevent:message\r\ndata: [1,\r\ndata:2]\r\n\r\nid: 5\ndata: [";
        let mut events = Events::from_reader(Box::new(stream.as_bytes()));
        let mut position = Position::default();
        let event = events.next(&mut position).await.unwrap().unwrap();
        assert_eq!((event.name.as_slice(), event.data.trim_ascii()), (&b"message"[..], &b"[1,\n2]"[..]));
        assert!(events.next(&mut position).await.unwrap().is_none());
        assert_eq!(position.last_id.unwrap(), b"4", "an event that was cut off must be sent again");
        assert_eq!(position.retry, Some(Duration::from_millis(250)));
    }
}
