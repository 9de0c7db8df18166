//! The engine's variables.

/// The variables that the game supplies to its packs, by their first segments.
#[rustfmt::skip]
pub(crate) const SUPPLIED_VARIABLES: &[&str] = &[
    // Derived from motion, or constant.
    "animationamount", "animationamountprev", "attack_animation_tick", "attack_time",
    "bob_animation", "damage_nearby_mobs", "first_person_item_rotation_factor",
    "gliding_speed_value", "is_sneaking", "left_arm_swim_amount", "leftarmswim_amount",
    "player_arm_height", "player_x_rotation", "right_arm_swim_amount", "rightarmswim_amount",
    "squid", "swim_amount", "wing_flap",
    // With a default, or from the view and the hands.
    "goat_has_left_horn", "goat_has_right_horn", "has_target", "is_first_person", "is_holding_left",
    "is_holding_right",
    // The host's: the item in use, and flags of the view or the mob.
    "attack_state", "charge_amount", "crossbow_charge", "use_item_interval_progress",
    "use_item_startup_progress", "is_brandishing_spear", "is_dyed", "is_enchanted",
    "is_holding_spyglass", "is_horizontal_splitscreen", "is_paperdoll", "is_patterned",
    "is_tooting_goat_horn", "is_using_brush", "is_using_vr", "is_vertical_splitscreen",
    "ischarging", "isflashing", "isholdingitem", "map_face_icon", "shake_tail",
    // The host's: poses and looks.
    "liedownamount", "liedownamounttail", "lieonplayer", "offer_flower_tick", "raise_arms",
    "should_bow_head", "stand_anim", "decortextureindex", "glow_alpha", "short_arm_offset_left",
    "short_arm_offset_right", "tropicalfish", "agent", "rail_offset", "rail_rotation", "shulker",
    // The host's: the dragon's past.
    "historical_frame_0", "historical_frame_1", "historical_frame_2", "historical_frame_3",
    "historical_frame_4", "historical_frame_5", "historical_frame_6", "historical_frame_7",
    "historical_frame_8", "historical_frame_9", "historical_frame_10", "historical_frame_11",
    "historical_frame_12", "historical_frame_13", "historical_frame_14", "historical_frame_15",
    "historical_frame_16", "historical_frame_17", "historical_frame_18", "historical_frame_19",
    "historical_frame_20", "historical_frame_21", "historical_frame_22", "historical_frame_23",
    // The host's: a spear's poses.
    "fp_melee_spear_attack_attachable_rotation_z", "fp_melee_spear_use_attachable_rotation_z",
    "fp_melee_spear_attack_item_position_x", "fp_melee_spear_attack_item_position_y",
    "fp_melee_spear_attack_item_position_z", "fp_melee_spear_attack_item_rotation_y",
    "fp_melee_spear_attack_item_rotation_z", "fp_melee_spear_use_item_position_x",
    "fp_melee_spear_use_item_position_y", "fp_melee_spear_use_item_position_z",
    "fp_melee_spear_use_item_rotation_y", "fp_melee_spear_use_item_rotation_z",
    "tp_melee_spear_attack_arm_rotation_x", "tp_melee_spear_attack_attachable_position_z",
    "tp_melee_spear_attack_item_rotation_x",
];

/// Those that Mojang's files read and never set, but that an attachable does not take from its holder.
#[rustfmt::skip]
pub(crate) const OTHER_ENGINE_VARIABLES: &[&str] = &[
    "armor_stand", "has_trim", "jump_rotation", "melee_spear_equipped", "open_mouth", "trim_path",
    "tp_melee_spear_base_arm_rotation_x", "tp_melee_spear_use_arm_rotation_x",
    "tp_melee_spear_use_arm_rotation_y", "tp_melee_spear_use_arm_rotation_z",
    "tp_melee_spear_use_item_rotation_x",
];
