import { DebugFeed } from './debug/feed.js';
import { DebugPanel } from './debug/panel.js';
import { Inspector } from './debug/inspector.js';
import { Overlays } from './debug/overlays.js';
import { byId } from './hud/dom.js';
import { showDrain } from './hud/drain.js';
import { Help } from './hud/help.js';
import { showNotice, showStatus } from './hud/notice.js';
import { Roster } from './hud/roster.js';
import { showScoreboard } from './hud/scoreboard.js';
import { Devices } from './input/devices.js';
import { Pilot } from './input/pilot.js';
import { TouchControls } from './input/touch.js';
import { join } from './join.js';
import { Beams } from './view/beams.js';
import { BodyMeshes } from './view/bodies.js';
import { CameraRig } from './view/camera.js';
import { Palette } from './view/palette.js';
import { Stage } from './view/stage.js';
import { Trim } from './view/trim.js';

function start(stage: Stage): void {
  const client = join();
  // For the developer's console.
  Object.assign(window, { fulcrum: client });

  const devices = new Devices();
  const rig = new CameraRig(stage, client, devices);
  const pilot = new Pilot(client, devices, rig);
  const touch = new TouchControls(pilot, rig);
  const palette = new Palette();
  const meshes = new BodyMeshes(stage, client);
  const trim = new Trim(stage, client);
  const beams = new Beams(stage, client);
  const feed = new DebugFeed(client);
  const overlays = new Overlays(stage, client, feed);
  const inspector = new Inspector(client, meshes, feed);
  const panel = new DebugPanel(client, feed, overlays, inspector, rig);
  const roster = new Roster(stage, client);
  const help = new Help(pilot, rig, touch);

  showScoreboard(client);
  showDrain(client);
  showStatus(client.status);
  client.on('status', showStatus);
  client.on('status', () => {
    if (!client.room) return;
    const { sky, overlays: names } = client.room.extras;
    stage.showStars(sky === 'stars');
    if (Array.isArray(names)) panel.offer(names);
  });
  devices.onPress('KeyC', () => rig.toggle());
  devices.onPress('KeyV', () => rig.toggleLandmark());
  devices.onPress('KeyG', () => panel.toggle());
  devices.onPress('KeyH', () => help.toggle());
  devices.onPress('Escape', () => inspector.select(undefined));

  let last = performance.now();
  stage.animate(() => {
    const now = performance.now();
    const seconds = (now - last) / 1000;
    last = now;
    client.update();
    rig.update(seconds);
    meshes.update((body) =>
      palette.colour(body, now, { selected: body === inspector.body, tier: overlays.tierOf(body) }),
    );
    trim.update();
    beams.update(now);
    overlays.update(now);
    roster.update();
    touch.update();
    help.update();
  });
}

function openStage(): Stage | undefined {
  try {
    return new Stage(byId('view') as HTMLCanvasElement);
  } catch (error) {
    showNotice('This browser cannot draw the world', `The viewer needs WebGL 2. ${String(error)}`);
    return undefined;
  }
}

const stage = openStage();
if (stage) start(stage);
