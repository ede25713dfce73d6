//! For an editor: the problems of files as they are typed, and what the names in them stand for.
//!
//! ```
//! use std::sync::Arc;
//!
//! use shadelab::MemoryFiles;
//! use shadelab::editor::{Change, Settings, workspace};
//!
//! let text = r#"Shader "New" { SubShader { Pass { CGPROGRAM
//!     float4 frag(float2 uv : TEXCOORD0) : SV_Target { return sin(uv."#;
//! let mut workspace = workspace(Arc::new(MemoryFiles::default()), Arc::new(|_| Ok(Settings::default())))?;
//! workspace.apply(Change::Text("/new.shader".into(), text.into()));
//! let offered = workspace.complete("/new.shader".as_ref(), text.len()).items;
//! assert_eq!(offered.iter().map(|item| &item.name).collect::<Vec<_>>(), ["x", "y", "xy", "r", "g", "rg"]);
//! # Ok::<(), std::io::Error>(())
//! ```

use std::sync::Arc;

use rayon::ThreadPoolBuilder;
pub use shadelab_analysis::*;

use crate::{FileSystem, STACK_SIZE};

/// `disk` holds the files that are not open. Fails only if threads cannot be started.
pub fn workspace(disk: Arc<dyn FileSystem>, configure: Configure) -> std::io::Result<Workspace> {
    let pool = ThreadPoolBuilder::new().stack_size(STACK_SIZE).build().map_err(std::io::Error::other)?;
    Ok(Workspace::new(disk, configure, pool))
}
