//! Compiles a render controller for one entity.

use bedrock_anim::geometry::Geometry;
use bedrock_anim::internal::{CompiledValue, Linker, SpannedExpression};
use bedrock_json::internal::SuggestionBudget;
use bedrock_json::{Diagnostic, NameMap, Place, quoted};
use bedrock_material::codes::UNKNOWN_MATERIAL;
use bedrock_material::{Material, Materials};
use molang::Value;
use molang::syntax::{Kind, Namespace};

use super::draw_values::{DrawValue, DrawValues, DrawValuesBuilder, named};
use super::{SkeletonId, limit};
use crate::codes;
use crate::definitions::arrays::{Arrays, Family};
use crate::definitions::render_controller::{Flags, RenderController, Tint};
use crate::definitions::{ClientEntity, Reference, pattern};

/// An entity's geometries, textures and materials, by the ids that Molang gives them.
#[derive(Debug, Default)]
pub(crate) struct ResourceTables {
    pub skeletons: Vec<(f32, SkeletonId)>,
    /// The same by short name.
    pub geometry_names: NameMap<(f32, SkeletonId)>,
    pub textures: Vec<(f32, Box<str>)>,
    /// Each with its name.
    pub materials: Vec<(f32, (Box<str>, Material))>,
}

impl ResourceTables {
    /// `skeletons` has the short names of the geometries that resolved.
    pub fn link(
        entity: &ClientEntity,
        skeletons: &NameMap<SkeletonId>,
        (materials, searching): (&Materials, &SuggestionBudget),
        linker: &mut Linker<'_>,
    ) -> Self {
        fn by_id<'a, T>(
            family: &str,
            all: impl Iterator<Item = (&'a str, T)>,
            linker: &mut Linker<'_>,
        ) -> Vec<(f32, T)> {
            let id = |(short, value)| {
                (linker.compiler().resource_id(&format!("{family}.{short}")) as f32, value)
            };
            let mut table: Vec<_> = all.map(id).collect();
            table.sort_by(|a, b| a.0.total_cmp(&b.0));
            table
        }
        let resolve = |Reference { name, place }: &Reference| {
            let material = materials.get(name).unwrap_or_else(|| {
                let message = format!("the material {} is not defined", quoted(name));
                let similar = searching.candidates(name, materials.names());
                linker.report(
                    place.diagnostic(UNKNOWN_MATERIAL, message).with_suggestions(name, similar),
                );
                Material::ALPHA_TEST
            });
            (name.clone(), material)
        };
        let resolved: Vec<_> = entity.materials.values().map(resolve).collect();
        let named =
            by_id("geometry", skeletons.iter().map(|(short, &id)| (short, (short, id))), linker);
        Self {
            skeletons: named.iter().map(|&(resource, (_, id))| (resource, id)).collect(),
            geometry_names: named
                .iter()
                .map(|&(resource, (short, id))| (short, (resource, id)))
                .collect(),
            textures: by_id(
                "texture",
                entity.textures.iter().map(|(short, to)| (short, to.name.clone())),
                linker,
            ),
            materials: by_id("material", entity.materials.names().zip(resolved), linker),
        }
    }

    #[inline]
    pub fn find<T>(table: &[(f32, T)], id: f32) -> Option<&T> {
        table
            .get(table.partition_point(|entry| entry.0 < id))
            .filter(|entry| entry.0 == id)
            .map(|entry| &entry.1)
    }
}

/// One line of an entity's `render_controllers`, compiled.
#[derive(Debug)]
pub(crate) struct DrawPlan {
    /// `None` for the default draw.
    pub name: Option<Box<str>>,
    pub condition: CompiledValue,
    pub values: DrawValues,
    pub geometry: DrawValue,
    pub textures: Vec<DrawValue>,
    pub materials: ByBone,
    pub visibility: ByBone,
    pub tints: [Option<[DrawValue; 4]>; 4],
    pub uv: [DrawValue; 4],
    pub light: DrawValue,
    pub flags: Flags,
}

/// The values of a list of bone patterns, and for each bone of each skeleton the last that matches.
#[derive(Debug)]
pub(crate) struct ByBone {
    pub values: Vec<DrawValue>,
    otherwise: DrawValue,
    patterns: Box<[Box<str>]>,
    /// By skeleton. It is empty if there is no pattern.
    rules: Vec<BoneRules>,
}

/// For each bone of one geometry, the position of the last pattern that matches it.
#[derive(Debug, Default)]
pub(crate) struct BoneRules(Box<[u32]>);

impl ByBone {
    fn new(
        patterns: &[(Box<str>, SpannedExpression)],
        values: Vec<DrawValue>,
        otherwise: DrawValue,
        geometries: &[Geometry],
    ) -> Self {
        let patterns = patterns.iter().map(|(pattern, _)| pattern.clone()).collect();
        let unmatched = Self { values, otherwise, patterns, rules: Vec::new() };
        let matched = geometries.iter().filter(|_| !unmatched.patterns.is_empty());
        Self { rules: matched.map(|geometry| unmatched.rules_for(geometry)).collect(), ..unmatched }
    }

    pub fn rules_for(&self, geometry: &Geometry) -> BoneRules {
        let last_fit = |name| self.patterns.iter().rposition(|own| pattern::matches(own, name));
        let bones = geometry.bones().iter().filter(|_| !self.patterns.is_empty());
        BoneRules(
            bones.map(|bone| last_fit(bone.name()).map_or(u32::MAX, |rule| rule as u32)).collect(),
        )
    }

    /// The value for a bone of one of the rig's skeletons, or of the skin with these rules.
    pub fn of(&self, skeleton: SkeletonId, skin: Option<&BoneRules>, bone: usize) -> DrawValue {
        let rules = skin.or_else(|| self.rules.get(skeleton.index()));
        let rule = rules.and_then(|rules| rules.0.get(bone));
        rule.and_then(|&rule| self.values.get(rule as usize)).copied().unwrap_or(self.otherwise)
    }
}

impl DrawPlan {
    /// With no `controller`, the default draw. Its values get the columns from `columns` on.
    pub fn link(
        controller: Option<&RenderController>,
        condition: CompiledValue,
        (entity, geometries, searching): (&ClientEntity, &[Geometry], &SuggestionBudget),
        columns: usize,
        linker: &mut Linker<'_>,
    ) -> Result<Self, Diagnostic> {
        let name = controller.map(|controller| controller.name.clone());
        let blank = RenderController::blank("", entity.place().clone());
        let controller = controller.unwrap_or(&blank);
        report_unknown_resources(controller, entity, searching, linker);
        let arrays = &controller.arrays;
        Family::ALL.into_iter().try_for_each(|family| set_arrays(arrays, family, linker))?;
        // A program has one array of a name, so families that share one get a program each.
        let share_a_name = arrays.share_a_name();
        let begin = |family, all: &mut DrawValuesBuilder<'_>, linker: &mut Linker<'_>| {
            if share_a_name {
                all.end_program(linker)?;
                set_arrays(arrays, family, linker)?;
            }
            Ok::<_, Diagnostic>(())
        };
        let mut all = DrawValues::builder(columns);
        begin(Family::Geometries, &mut all, linker)?;
        let geometry = match &controller.geometry {
            Some(choice) => all.resource(choice, linker),
            None => named("geometry.default", linker),
        };
        begin(Family::Textures, &mut all, linker)?;
        let textures =
            controller.textures.iter().map(|layer| all.resource(layer, linker)).collect();
        begin(Family::Materials, &mut all, linker)?;
        let materials = controller
            .materials
            .iter()
            .map(|(_, material)| all.resource(material, linker))
            .collect();
        let materials = ByBone::new(
            &controller.materials,
            materials,
            named("material.default", linker),
            geometries,
        );
        let visibility =
            controller.visibility.iter().map(|(_, condition)| all.condition(condition)).collect();
        let visibility =
            ByBone::new(&controller.visibility, visibility, DrawValue::Constant(1.0), geometries);
        let tints = Tint::ALL.map(|tint| {
            let parts = controller.tints[tint as usize].as_ref()?;
            let this = f32::from(tint == Tint::Color);
            Some(
                [0, 1, 2, 3]
                    .map(|part| all.number(parts[part].as_ref(), f32::from(part == 3), this)),
            )
        });
        let uv = [0, 1, 2, 3]
            .map(|part| all.number(controller.uv[part].as_ref(), f32::from(part >= 2), 0.0));
        let light = all.number(controller.light.as_ref(), 1.0, 0.0);
        let values = all.build(linker)?;
        linker.compiler().clear_arrays();
        Ok(Self {
            name,
            condition,
            values,
            geometry,
            textures,
            materials,
            visibility,
            tints,
            uv,
            light,
            flags: controller.flags,
        })
    }
}

fn set_arrays(arrays: &Arrays, family: Family, linker: &mut Linker<'_>) -> Result<(), Diagnostic> {
    arrays.of(family).iter().try_for_each(|(name, elements)| {
        let items = elements.iter().map(|element| Value::resource(&element.name));
        linker.compiler().set_array(name, items).map_err(limit)
    })
}

fn report_unknown_resources(
    controller: &RenderController,
    entity: &ClientEntity,
    searching: &SuggestionBudget,
    linker: &mut Linker<'_>,
) {
    let mut check = |resource: &str, place: &dyn Fn() -> Place| {
        let (family, short) = resource.split_once('.').unwrap_or(("", resource));
        let (declared, declarer) = match family {
            "geometry" => (&entity.geometries, entity.identifier()),
            "texture" => (&entity.textures, entity.identifier()),
            "material" => (&entity.materials, entity.identifier()),
            _ if controller.arrays.contains(resource) => return,
            _ => (&NameMap::new(), &*controller.name),
        };
        if !declared.contains(short) {
            let message = format!("{} declares no {}", quoted(declarer), quoted(resource));
            let warning = place()
                .diagnostic(codes::UNKNOWN_RESOURCE, message)
                .with_definition(&controller.name);
            linker.report(
                warning.with_suggestions(short, searching.candidates(short, declared.names())),
            );
        }
    };
    for element in controller.arrays.elements() {
        check(&element.name, &|| element.place.clone());
    }
    for choice in controller.choices() {
        let expression = choice.expression();
        for node in expression.nodes() {
            let place = || choice.place().within_string(node.span().range());
            match node.kind() {
                Kind::Name(name) if name.namespace() == Namespace::Resource => {
                    check(expression.path(name), &place)
                }
                Kind::Element(name, _) => {
                    check(&format!("array.{}", expression.path(name)), &place)
                }
                _ => {}
            }
        }
    }
}
