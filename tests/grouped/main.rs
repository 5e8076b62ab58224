//! Grouped products, lists, block scales and quantising.

#[path = "../common/mod.rs"]
mod common;

mod block_scales;
mod case;
mod commands;
mod lists;
mod products;
mod quantizing;
mod routings;
