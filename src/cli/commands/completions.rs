use clap::{Args, CommandFactory};
use clap_complete::Shell;
use stonetrace::Result;

use crate::cli::{Cli, terminal};

#[derive(Args)]
#[command(
    after_help = "Examples:\n  source <(stonetrace completions bash)\n  stonetrace completions fish > ~/.config/fish/completions/stonetrace.fish"
)]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result<()> {
        // clap_complete panics if its writer fails, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "stonetrace", &mut script);
        terminal::emit(|out| out.write_all(&script))
    }
}
