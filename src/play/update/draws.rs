//! The phase that evaluates the entity's scale, its settings and its render controllers.

use bedrock_anim::internal::UpdateContext;
use molang::Lanes;

use crate::rig::Compiled;
use crate::rig::draw_plan::ResourceTables;
use crate::rig::draw_values::DrawValue;

/// Fills in `values`, the lanes that each draw applies to, and the lanes that each skeleton is
/// chosen for.
#[inline(always)]
pub(super) fn choose_draws<const N: usize>(
    rig: &Compiled,
    lanes: Lanes,
    context: &mut UpdateContext<'_, N>,
    values: &mut [[f32; N]],
    drawn: &mut [Lanes],
    chosen: &mut [Lanes],
) {
    context.set_anim_time(&[0.0; N]);
    rig.entity_values.evaluate(lanes, context, values);
    chosen.fill(Lanes::NONE);
    let mut undrawn = lanes;
    for (index, (plan, drawn)) in rig.draws.iter().zip(drawn).enumerate() {
        // The last plan is the default draw, for the lanes to which no other applies.
        let candidates = if index + 1 == rig.draws.len() { undrawn } else { lanes };
        if candidates.is_empty() {
            *drawn = Lanes::NONE;
            continue;
        }
        let holds = context.evaluate(&plan.condition, candidates);
        let applies = candidates & Lanes::matching::<N>(|lane| holds[lane] != 0.0);
        *drawn = applies;
        undrawn -= applies;
        if applies.is_empty() {
            continue;
        }
        plan.values.evaluate(applies, context, values);
        match plan.geometry {
            DrawValue::Constant(id) => {
                if let Some(skeleton) = ResourceTables::find(&rig.resources.skeletons, id) {
                    chosen[skeleton.index()] |= applies;
                }
            }
            DrawValue::Column(column) => {
                let ids = &values[column as usize];
                for &(id, skeleton) in &rig.resources.skeletons {
                    chosen[skeleton.index()] |=
                        applies & Lanes::matching::<N>(|lane| ids[lane] == id);
                }
            }
        }
    }
}
