//! The blockrig program: plays and inspects Minecraft Bedrock animations.

fn main() {}
