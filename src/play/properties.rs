//! An entity's properties: the host's calls.

/// The calls, for a type whose `parts` gives its rig, batch and lane.
macro_rules! property_inputs {
    () => {
        /// Sets a property, which holds until it is set again. A number is cast and clamped. A value
        /// that is [supplied](Self::set_keyed) for `query.property` still beats it.
        ///
        /// It fails, changing nothing, for a handle of another rig, if an enum is given anything but
        /// one of its values, or if another type is given anything but a number or a Boolean.
        pub fn set_property<'v>(
            &mut self,
            property: $crate::PropertyId,
            value: impl Into<$crate::Value<'v>>,
        ) -> Result<(), $crate::Diagnostic> {
            let (rig, batch, lane) = self.parts();
            let written = rig.properties.set(&mut batch.state, lane, property, value);
            written.map_err($crate::play::inputs::refused)
        }

        /// As [`set_property`](Self::set_property), by name. It also fails for a property that is not
        /// [declared](crate::Rig::properties) to it.
        pub fn set_property_named<'v>(
            &mut self,
            name: &str,
            value: impl Into<$crate::Value<'v>>,
        ) -> Result<(), $crate::Diagnostic> {
            let property = self.parts().0.property(name)?;
            self.set_property(property, value)
        }
    };
}
pub(crate) use property_inputs;
