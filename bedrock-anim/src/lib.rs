//! Minecraft Bedrock and Blockbench clips and geometry: sampling, poses and matrices.

pub mod geometry;
