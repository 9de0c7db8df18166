import { join } from 'node:path';

import { Pack } from 'blockrig';
import { expect, test } from 'vitest';

import { CORPUS, readFolder } from '../../tools/repository.js';
import { Subject } from '../src/engine/subject.js';
import { isTooLarge, layOut } from '../src/page/panels/diagram-layout.js';

test.skipIf(!CORPUS).for(['vanilla', 'geckolib-examples', 'ysm-default', 'bettermodel'])(
  'all of %s plays, takes each of its inputs and has its diagrams',
  (name) => {
    using pack = Pack.load(readFolder(join(CORPUS, name)));
    expect(pack.entities().length).toBeGreaterThan(0);
    for (const { identifier: entity } of pack.entities()) {
      using subject = new Subject(pack, { entity, clip: undefined, firstPerson: false }, {});
      const { inputs, controllers } = subject.info;
      const given = new Map(inputs.map((input) => [input.name, input.type === 'string' ? 'text' : 1]));
      subject.session.supply({ queries: Object.fromEntries(given) });
      subject.picture(true);

      const shown = subject.details('').inputs;
      expect([entity, subject.session.diagnostics()]).toEqual([entity, []]);
      for (const [input, value] of [...given].filter(([each]) => !each.startsWith('variable.'))) {
        expect([entity, input, shown.get(input)]).toEqual([entity, input, { value }]);
      }
      for (const info of controllers) {
        expect(layOut(info, 'LR', isTooLarge(info) ? 0 : undefined).width).toBeGreaterThan(0);
      }
    }
  },
);
