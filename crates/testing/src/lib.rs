//! Tests of shaders: expectations, reference images and reports.
