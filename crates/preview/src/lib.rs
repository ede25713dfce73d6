//! shadelab's live preview: a page, and a server on the loopback address that draws for it.
//!
//! The page holds all that the user has adjusted, and sends it with each question. One thread answers them in turn, from
//! a [`shadelab::workbench::Workbench`]. Nothing here knows of shaders.

mod answers;
mod http;
mod watch;
mod worker;

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::Path;
use std::sync::{Arc, mpsc};

use shadelab::workbench::Input;
use shadelab::{Options, Overrides};

use crate::watch::WatchedDisk;
use crate::worker::{Shared, Version};

pub struct Preview {
    server: tiny_http::Server,
    address: SocketAddr,
}

impl Preview {
    /// Listens on a port of 127.0.0.1, or on any that is free for 0.
    pub fn bind(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        // Connections inherit this. Without it, the end of each picture could wait 40 ms for an acknowledgement.
        socket2::SockRef::from(&listener).set_tcp_nodelay(true)?;
        let address = listener.local_addr()?;
        Ok(Self { server: tiny_http::Server::from_listener(listener, None).map_err(io::Error::other)?, address })
    }

    pub fn url(&self) -> String {
        format!("http://{}/", self.address)
    }

    /// Serves an input until something fails.
    pub fn serve(self, input: &Path, overrides: Overrides, options: Options) -> io::Result<()> {
        let (messages, inbox) = mpsc::channel();
        let disk = Arc::new(WatchedDisk::new(messages.clone()).map_err(io::Error::other)?);
        let shared = Arc::new(Shared {
            input: Input::new(disk, input, overrides, options)?,
            version: Version::default(),
            messages,
        });
        let for_requests = shared.clone();
        std::thread::Builder::new().spawn(move || {
            for request in self.server.incoming_requests() {
                let shared = for_requests.clone();
                // With no thread to be had, the request is dropped, which answers it with an error.
                std::thread::Builder::new().spawn(move || http::respond(request, &shared)).ok();
            }
        })?;
        worker::run(&shared, &inbox)
    }
}
