//! JSON as Minecraft Bedrock packs write it, with spans and diagnostics.
