//! The queries that Minecraft Bedrock animations ask of their host.
