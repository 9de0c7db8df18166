//! A fast compiler and evaluator for Molang, the expression language of Minecraft Bedrock.
