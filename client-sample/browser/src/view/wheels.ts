import type { Body, CarController, Client } from '@fulcrum/client';
import { Euler, Quaternion, Vector3 } from 'three';

/** In the car's frame. */
export interface WheelPose {
  hub: Vector3;
  turn: Euler;
}

/** rad, through which each of a car's wheels has rolled. */
const rolled = new WeakMap<Body, number[]>();

/** Call it once a frame for a car. */
export function wheelPoses(
  client: Client,
  body: Body,
  car: CarController,
  seconds: number,
): WheelPose[] {
  const angles = rolled.get(body) ?? [];
  rolled.set(body, angles);
  const back = new Quaternion(...body.rotation).conjugate();
  const speed = -new Vector3(...body.velocity).applyQuaternion(back).z;
  const gravity = Math.hypot(...(client.room?.gravity ?? [0]));
  const sag = gravity / (2 * Math.PI * car.suspensionFrequency) ** 2;
  const droop = Math.max(car.suspensionTravel - sag, 0);
  return car.wheels.map(({ position: [x, y, z], steers }, i) => {
    angles[i] = (angles[i] ?? 0) + (speed / car.wheelRadius) * seconds;
    const lock = steers && Math.abs(speed) > 0.5 ? (-2 * z * body.angularVelocity[1]) / speed : 0;
    return { hub: new Vector3(x, y - droop, z), turn: new Euler(-angles[i], lock, 0, 'YXZ') };
  });
}
