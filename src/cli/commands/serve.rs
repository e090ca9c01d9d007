use clap::Args;
use stonetrace::Result;
use stonetrace::server::Server;

use super::explain::open_in_browser;
use crate::cli::{flags, terminal};

#[derive(Args)]
#[command(
    after_help = "Only this computer can reach it. The flags set the lesson that it opens with.\n\n\
    Examples:\n  stonetrace serve --open\n  stonetrace serve 3,7,2,3 --game stone-game --port 0"
)]
pub struct Serve {
    /// The port on 127.0.0.1; 0 takes any free one
    #[arg(long, default_value_t = 11400)]
    port: u16,
    /// Open the page in the browser
    #[arg(long)]
    open: bool,
    #[command(flatten)]
    templates: flags::Templates,
    #[command(flatten)]
    lesson: flags::Lesson,
}

impl Serve {
    pub fn run(self) -> Result<()> {
        let server = Server::bind(
            self.port,
            &flags::request(&[&self.lesson])?,
            self.templates.look()?,
        )?;
        terminal::print(|out| writeln!(out, "{}", server.get_url()))?;
        terminal::remark(terminal::DIM, "serving", &"press Ctrl-C to stop");
        if self.open {
            open_in_browser(server.get_url().as_ref());
        }
        server.run();
        Ok(())
    }
}
