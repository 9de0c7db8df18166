//! The queries that read a geometry as its file gives it.

use bedrock_anim::geometry::Geometry;
use bedrock_query_api::internal::{
    BONE_ORIGIN, BONE_PIVOT, BONE_ROTATION, LOCATOR_OFFSET, ROOT_LOCATOR_OFFSET,
};
use molang::{Call, FunctionId, Value};

pub(crate) fn has_function(function: FunctionId) -> bool {
    matches!(
        function,
        BONE_PIVOT | BONE_ORIGIN | BONE_ROTATION | LOCATOR_OFFSET | ROOT_LOCATOR_OFFSET
    )
}

/// One axis of a bone's or a locator's vector, or `None` if the geometry has no such name.
pub(crate) fn answer(call: &Call<'_>, geometry: &Geometry) -> Option<Value<'static>> {
    let name = call.argument(0);
    let vector = match call.function() {
        LOCATOR_OFFSET | ROOT_LOCATOR_OFFSET => geometry.locator(name.as_str()?)?.offset(),
        BONE_ROTATION => geometry.bone(name.as_str()?)?.rotation(),
        _ => geometry.bone(name.as_str()?)?.pivot(),
    };
    let axis = call.argument(1).to_number() as usize;
    match call.function() {
        BONE_ORIGIN | BONE_ROTATION if call.arguments().len() < 2 => None,
        BONE_ORIGIN | BONE_ROTATION if axis == 3 => Some(true.into()),
        _ => Some(vector[axis.min(2)].into()),
    }
}
