//! Minecraft Bedrock and Blockbench clips and geometry: sampling, poses and matrices.
