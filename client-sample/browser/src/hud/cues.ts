// The crosshair, and what the messages `hit` and `feed` put on the screen for a moment.
import type { Client } from '@fulcrum/client';

import type { TouchControls } from '../input/touch.js';
import { asText, onMessage, setting } from '../settings.js';
import type { CameraRig } from '../view/cameras/rig.js';
import { byId, element, flash } from './dom.js';

const [feedLines, feedMs] = [4, 5000];

export class Cues {
  constructor(
    private readonly client: Client,
    private readonly rig: CameraRig,
    private readonly touch: TouchControls,
  ) {
    onMessage(client, 'hit', () => flash(byId('hit'), 300));
    onMessage(client, 'feed', (text) => {
      if (typeof text !== 'string') return;
      const [feed, line] = [byId('feed'), element('p', { className: 'card' }, asText(text))];
      feed.append(line);
      if (feed.children.length > feedLines) feed.firstElementChild?.remove();
      setTimeout(() => line.remove(), feedMs);
    });
  }

  update(): void {
    const { rig } = this;
    byId('crosshair').hidden =
      rig.view !== 'first_person' || setting(this.client, 'crosshair') === false;
    byId('capture').hidden = !rig.looks || rig.look.captured || this.touch.inUse;
  }
}
