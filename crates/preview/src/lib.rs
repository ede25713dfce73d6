//! shadelab's live preview.
