//! shadelab's language server.
