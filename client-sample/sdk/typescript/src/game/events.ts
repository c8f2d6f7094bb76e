import * as fb from '../generated/fb.js';
import type { GameEvent, Player } from '../types.js';
import { bodyRef, nameOf, required, vec3 } from '../wire.js';

/** Undefined for a kind of event that a later server has added. */
export function readEvent(
  event: fb.Event,
  tick: number,
  players: ReadonlyMap<number, Player>,
): GameEvent | undefined {
  const what = <T>(table: T): T => required(event.what(table) as T | null);
  switch (event.whatType()) {
    case fb.Happening.PlayerJoined: {
      const joined = what(new fb.PlayerJoined());
      const role = nameOf(fb.PlayerRole, joined.role()) ?? 'spectator';
      const player = { id: joined.player(), name: joined.name() ?? '', role };
      return { tick, type: 'playerJoined', player };
    }
    case fb.Happening.PlayerLeft: {
      const player = players.get(what(new fb.PlayerLeft()).player());
      return player && { tick, type: 'playerLeft', player };
    }
    case fb.Happening.OwnerChanged: {
      const change = what(new fb.OwnerChanged());
      return { tick, type: 'ownerChanged', body: bodyRef(change.body()), owner: change.owner() };
    }
    case fb.Happening.Teleported:
      return { tick, type: 'teleported', body: bodyRef(what(new fb.Teleported()).body()) };
    case fb.Happening.Contact: {
      const contact = what(new fb.Contact());
      return {
        tick,
        type: contact.began() ? 'contactBegan' : 'contactEnded',
        a: bodyRef(contact.a()),
        b: bodyRef(contact.b()),
        point: vec3(contact.point()),
        normal: vec3(contact.normal()),
        impulse: contact.impulse(),
      };
    }
    case fb.Happening.SensorCrossed: {
      const crossing = what(new fb.SensorCrossed());
      return {
        tick,
        type: crossing.entered() ? 'sensorEntered' : 'sensorExited',
        sensor: bodyRef(crossing.sensor()),
        visitor: bodyRef(crossing.visitor()),
      };
    }
    case fb.Happening.JointBroke: {
      const joint = what(new fb.JointBroke());
      return {
        tick,
        type: 'jointBroke',
        a: joint.a() ? bodyRef(joint.a()) : undefined,
        b: bodyRef(joint.b()),
        force: joint.force(),
        torque: joint.torque(),
      };
    }
    case fb.Happening.Custom: {
      const custom = what(new fb.Custom());
      return { tick, type: 'message', name: required(custom.name()), data: custom.data() ?? '' };
    }
    case fb.Happening.PropertyChanged: {
      const change = what(new fb.PropertyChanged());
      const json = change.value();
      return {
        tick,
        type: 'propertyChanged',
        body: change.body() ? bodyRef(change.body()) : undefined,
        key: required(change.key()),
        value: json ? JSON.parse(json) : undefined,
      };
    }
    case fb.Happening.Draining:
      return { tick, type: 'draining', seconds: what(new fb.Draining()).seconds() };
    default:
      return undefined;
  }
}
