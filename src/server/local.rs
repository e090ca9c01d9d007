//! The server of `serve`: the lesson with a form, on the loopback interface. It serves no file from disk.

use std::hash::{BuildHasher, RandomState};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Mutex;

use super::http::{self, RequestHead, Response};
use crate::document::{self, Look};
use crate::request::{Request, Settings};
use crate::{Error, Result};

/// Browsers open connections that they may never use, and each holds a worker until it times out.
const WORKER_COUNT: usize = 12;

/// A listening server.
pub struct Server {
    listener: TcpListener,
    port: u16,
    initial_settings: Settings,
    look: Look,
    /// One lesson is computed at a time, which bounds the memory.
    computation_lock: Mutex<()>,
}

impl Server {
    /// Listens on 127.0.0.1; `port` 0 selects any free port. `request` describes the initial lesson.
    pub fn bind(port: u16, request: &Request, look: Look) -> Result<Self> {
        let initial_settings = Settings::of(request)?;
        initial_settings.create_lesson()?;
        let to_error = |source| Error::Io {
            place: format!("cannot listen on port {port} (choose another `port`)"),
            source,
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(to_error)?;
        let port = listener.local_addr().map_err(to_error)?.port();
        Ok(Self {
            listener,
            port,
            initial_settings,
            look,
            computation_lock: Mutex::new(()),
        })
    }

    /// Returns the URL of the initial page.
    pub fn get_url(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// Answers requests until the process ends.
    pub fn run(&self) {
        let accept_connections = || {
            for stream in self.listener.incoming().flatten() {
                // An I/O error means that the client disconnected or timed out.
                let _ = http::handle_connection(stream, |head| self.handle_request(head));
            }
        };
        std::thread::scope(|scope| {
            (0..WORKER_COUNT).for_each(|_| drop(scope.spawn(accept_connections)))
        });
    }

    fn create_response(&self, path: &str, settings: &Settings) -> Result<Response> {
        match path {
            "/surprise" => {
                let settings = settings.with_failing_row(RandomState::new().hash_one(0))?;
                Ok(Response::redirect(format!("/?{}", settings.query())))
            }
            "/download" => {
                document::page(&settings.create_lesson()?, &self.look).map(Response::download)
            }
            _ => {
                let lesson = settings.create_lesson()?;
                document::served_page(Some(&lesson), &settings.form(None), &self.look)
                    .map(Response::page)
            }
        }
    }

    fn handle_request(&self, head: &RequestHead) -> Response {
        if !is_loopback_host(head.host) {
            return Response::text(
                "403 Forbidden",
                "This server answers to 127.0.0.1 and localhost only.",
            );
        }
        let (path, query) = head.target.split_once('?').unwrap_or((head.target, ""));
        if !["/", "/surprise", "/download"].contains(&path) {
            return Response::text("404 Not Found", "There is no such page.");
        }
        if query.is_empty() {
            return Response::redirect(format!("{path}?{}", self.initial_settings.query()));
        }
        let _guard = self.computation_lock.lock();
        let settings = Settings::parse(query);
        let error = match self.create_response(path, &settings) {
            Ok(response) => return response,
            Err(error) => error,
        };
        match document::served_page(None, &settings.form(Some(&error)), &self.look) {
            Ok(page) => Response {
                status: "400 Bad Request",
                ..Response::page(page)
            },
            Err(error) => Response::text("500 Internal Server Error", &error.to_string()),
        }
    }
}

/// Checks the `Host` header, which prevents DNS rebinding. Any port is accepted, because it may be a tunnel's.
fn is_loopback_host(host: &str) -> bool {
    let name = host
        .rsplit_once(':')
        .filter(|(_, port)| port.bytes().all(|byte| byte.is_ascii_digit()))
        .map_or(host, |(name, _)| name);
    ["127.0.0.1", "[::1]", "localhost"]
        .iter()
        .any(|allowed| allowed.eq_ignore_ascii_case(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_names_are_accepted_as_the_host() {
        for host in ["127.0.0.1", "LOCALHOST:8080", "[::1]", "[::1]:80"] {
            assert!(is_loopback_host(host), "{host}");
        }
        for host in ["", "lesson.example:80", "localhost:80.example"] {
            assert!(!is_loopback_host(host), "{host}");
        }
    }
}
