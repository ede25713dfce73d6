//! Scenes go in; pixels worked out on paper come out.

mod built_in;
mod color;
mod deferred;
mod empty;
mod environment;
mod fixed_function;
mod fixture;
mod gpu;
mod lights;
mod order;
mod repeatable;
mod screen;
mod screen_textures;
mod shadows;
mod state;
mod surface;
mod textures;
mod unity;
mod unity_scenes;
mod variables;
