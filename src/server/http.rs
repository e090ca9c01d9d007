//! One GET for each connection. httparse reads it from a buffer of fixed size: the small server
//! crates read a header line of any length into memory.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

const MAX_HEAD_BYTES: usize = 32 << 10;
const IO_TIMEOUT: Duration = Duration::from_secs(3);
const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; form-action 'self'";

pub struct RequestHead<'a> {
    pub target: &'a str,
    pub host: &'a str,
}

pub struct Response {
    pub status: &'static str,
    pub header: String,
    pub body: String,
}

impl Response {
    pub fn page(body: String) -> Self {
        Self {
            status: "200 OK",
            header: "Content-Type: text/html; charset=utf-8".into(),
            body,
        }
    }

    pub fn download(body: String) -> Self {
        let page = Self::page(body);
        Self {
            header: format!(
                "{}\r\nContent-Disposition: attachment; filename=\"lesson.html\"",
                page.header
            ),
            ..page
        }
    }

    pub fn redirect(to: String) -> Self {
        Self {
            status: "303 See Other",
            header: format!("Location: {to}"),
            body: String::new(),
        }
    }

    pub fn text(status: &'static str, message: &str) -> Self {
        Self {
            status,
            header: "Content-Type: text/plain; charset=utf-8".into(),
            body: format!("{message}\n"),
        }
    }
}

pub fn handle_connection(
    mut stream: TcpStream,
    handle_request: impl Fn(&RequestHead) -> Response,
) -> io::Result<()> {
    let (mut buffer, mut length, deadline) =
        (vec![0; MAX_HEAD_BYTES], 0, Instant::now() + IO_TIMEOUT);
    let (
        Response {
            status,
            header,
            body,
        },
        has_body,
    ) = loop {
        length += read_before_deadline(&mut stream, &mut buffer[length..], deadline)?;
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        let response = match request.parse(&buffer[..length]) {
            Ok(httparse::Status::Partial) if length < MAX_HEAD_BYTES => continue,
            Ok(httparse::Status::Partial) => Response::text(
                "414 URI Too Long",
                "The request is past the limit of 32 KiB; use `stonetrace explain --file`.",
            ),
            Ok(_) if matches!(request.method, Some("GET" | "HEAD")) => {
                let host = request
                    .headers
                    .iter()
                    .find(|header| header.name.eq_ignore_ascii_case("host"));
                let host = host
                    .and_then(|host| str::from_utf8(host.value).ok())
                    .unwrap_or("");
                handle_request(&RequestHead {
                    target: request.path.unwrap_or(""),
                    host,
                })
            }
            Ok(_) => Response {
                header: "Allow: GET, HEAD".into(),
                ..Response::text("405 Method Not Allowed", "Use GET.")
            },
            Err(cause) => Response::text("400 Bad Request", &cause.to_string()),
        };
        break (response, request.method != Some("HEAD"));
    };
    let head = format!(
        "HTTP/1.1 {status}\r\n{header}\r\nContent-Length: {}\r\nContent-Security-Policy: {CONTENT_SECURITY_POLICY}\r\n\
         X-Content-Type-Options: nosniff\r\nConnection: close\r\n\r\n",
        body.len()
    );
    stream.set_write_timeout(Some(IO_TIMEOUT))?;
    stream.write_all((head + if has_body { &body } else { "" }).as_bytes())?;
    // Closing with unread input would reset the connection before the client has read the answer.
    stream.shutdown(Shutdown::Write)?;
    let deadline = Instant::now() + IO_TIMEOUT / 3;
    while read_before_deadline(&mut stream, &mut buffer, deadline).is_ok() {}
    Ok(())
}

/// Returns an error at the end of the stream, and once `deadline` has passed, because a zero timeout is invalid.
fn read_before_deadline(
    stream: &mut TcpStream,
    buffer: &mut [u8],
    deadline: Instant,
) -> io::Result<usize> {
    stream.set_read_timeout(Some(deadline.saturating_duration_since(Instant::now())))?;
    Some(stream.read(buffer)?)
        .filter(|&read| read > 0)
        .ok_or(io::ErrorKind::UnexpectedEof.into())
}
