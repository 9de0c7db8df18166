//! Minecraft Bedrock animation controllers: what plays, and how strongly.
