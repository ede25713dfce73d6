//! `shadelab lsp`.

use std::path::Path;

use shadelab::editor::Settings;
use shadelab::identity;

use crate::arguments::Sources;
use crate::check::{CheckSettings, options, policy};
use crate::config::Config;
use crate::{Failure, console};

pub fn run(sources: Sources) -> Result<(), Failure> {
    let settings = move |path: &Path| {
        let (config, no_flags) = (Config::above(path)?, CheckSettings::default());
        let (mut compiler, policy) = (sources.clone().over(&config), policy(&no_flags, &config)?);
        // An editor names its files in full, and an include must come to the same path.
        let folders = compiler.include_dirs.iter_mut().chain(&mut compiler.project).chain(&mut compiler.unity_includes);
        folders.chain(compiler.packages.iter_mut().map(|(_, folder)| folder)).for_each(|path| *path = identity(path));
        Ok(Settings { compiler, check: options(&no_flags, &config.check, &policy), policy })
    };
    let explained = move |path: &Path| {
        settings(path).map_err(|failure| if let Failure::Usage(why) = failure { why } else { String::new() })
    };
    shadelab_lsp::serve_standard_streams(explained).map_err(|error| {
        console::complain(&format!("error: {}\n", console::defused(&error.to_string())));
        Failure::Input
    })
}
