import { wholeOf } from './body-state.js';
import { DebugFeed } from './debug/feed.js';
import { DebugPanel } from './debug/panel.js';
import { Inspector } from './debug/inspector.js';
import { Overlays } from './debug/overlays.js';
import { Cues } from './hud/cues.js';
import { byId } from './hud/dom.js';
import { showDrain } from './hud/drain.js';
import { showGames } from './hud/games.js';
import { Gauges } from './hud/gauges.js';
import { Help } from './hud/help.js';
import { showNotice, showRefusal, showStatus } from './hud/notice.js';
import { Roster } from './hud/roster.js';
import { showScoreboard } from './hud/scoreboard.js';
import { Devices } from './input/devices.js';
import { Pilot } from './input/pilot.js';
import { TouchControls } from './input/touch.js';
import { findRoom, join } from './join.js';
import { setting } from './settings.js';
import { BodyMeshes } from './view/bodies.js';
import { CameraRig } from './view/cameras/rig.js';
import { Beams } from './view/effects/beams.js';
import { Belts } from './view/effects/belts.js';
import { Bursts } from './view/effects/bursts.js';
import { Ropes } from './view/effects/ropes.js';
import { Trails } from './view/effects/trails.js';
import { Zones } from './view/effects/zones.js';
import { Models } from './view/models/models.js';
import { Palette } from './view/palette.js';
import { Stage } from './view/stage.js';
import { Trim } from './view/trim.js';

function start(stage: Stage): void {
  const client = join();
  // For the developer's console.
  Object.assign(window, { fulcrum: client, stage });

  const devices = new Devices(stage.canvas);
  const rig = new CameraRig(stage, client, devices);
  const pilot = new Pilot(client, devices, rig);
  const touch = new TouchControls(pilot, rig);
  const palette = new Palette();
  const models = new Models(stage, client);
  const meshes = new BodyMeshes(stage, client, models);
  const trim = new Trim(stage, client, models);
  const beams = new Beams(stage, client);
  const belts = new Belts(stage, client);
  const zones = new Zones(stage, client);
  const bursts = new Bursts(stage, client);
  const ropes = new Ropes(stage, client);
  const trails = new Trails(stage, client);
  const feed = new DebugFeed(client);
  const overlays = new Overlays(stage, client, feed);
  const inspector = new Inspector(client, meshes, feed, rig);
  const panel = new DebugPanel(client, feed, overlays, inspector, rig);
  const hud = [
    new Roster(stage, client, touch.inUse),
    touch,
    new Help(pilot, rig, touch),
    new Gauges(client),
    new Cues(client, rig, touch),
  ];

  showScoreboard(client);
  showDrain(client);
  void showGames();
  showStatus(client.status);
  client.on('status', showStatus);
  client.on('status', () => {
    const names = client.room?.extras.overlays;
    if (Array.isArray(names)) panel.offer(names);
  });
  devices.onPress('KeyC', () => rig.toggle());
  devices.onPress('KeyV', () => rig.toggleLandmark());
  devices.onPress('KeyG', () => panel.toggle());
  devices.onPress('KeyH', () => byId('help').toggleAttribute('open'));
  devices.onPress('Escape', () => inspector.select(undefined));

  let last = performance.now();
  stage.animate(() => {
    const now = performance.now();
    const seconds = (now - last) / 1000;
    last = now;
    client.update();
    if (client.room) stage.showSky(setting(client, 'sky'));
    rig.update(seconds);
    meshes.update((body) =>
      palette.colour(wholeOf(client, body), now, {
        selected: body === inspector.body,
        tier: overlays.tierOf(body),
      }),
    );
    models.update(seconds);
    trim.update(seconds);
    belts.update(seconds);
    zones.update(seconds);
    beams.update(now);
    bursts.update(now);
    ropes.update();
    trails.update(now);
    overlays.update(now);
    for (const part of hud) part.update();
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
if (stage) {
  showStatus({ state: 'connecting' });
  const refusal = await findRoom();
  if (refusal) showRefusal(refusal);
  else start(stage);
}
