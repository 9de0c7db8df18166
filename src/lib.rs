//! Plays Minecraft Bedrock and Blockbench animations.
