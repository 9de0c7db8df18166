// The files of very small packs, whose entity is `my:a`.

export function entityFile(description: object): string {
  return JSON.stringify({
    'minecraft:client_entity': { description: { identifier: 'my:a', ...description } },
  });
}

export function behaviourFile(properties: Record<string, object>, identifier = 'my:a'): string {
  const synced = Object.entries(properties).map(([name, each]) => [name, { ...each, client_sync: true }]);
  return JSON.stringify({
    'minecraft:entity': { description: { identifier, properties: Object.fromEntries(synced) } },
  });
}

/** An entity that plays one controller. */
export function controllerPack(states: object): Record<string, string> {
  return {
    'entity/a.json': entityFile({ scripts: { animate: ['controller.animation.a'] } }),
    'animation_controllers/a.json': JSON.stringify({
      animation_controllers: { 'controller.animation.a': { states } },
    }),
  };
}
