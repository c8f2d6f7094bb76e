import type { Body, CarController } from '@fulcrum/client';
import { Euler, Vector3 } from 'three';

/** In the car's frame. */
export interface WheelPose {
  hub: Vector3;
  turn: Euler;
}

/** rad, through which each of a car's wheels has rolled. */
const rolled = new WeakMap<Body, number[]>();

/** Call it once a frame for a car. */
export function wheelPoses(body: Body, car: CarController, seconds: number): WheelPose[] {
  const angles = rolled.get(body) ?? [];
  rolled.set(body, angles);
  return car.wheels.map(({ position: [x, y, z] }, i) => {
    const { spin = 0, steering = 0, travel = car.suspensionTravel / 2 } = body.wheels.at(i) ?? {};
    angles[i] = ((angles[i] ?? 0) + spin * seconds) % (2 * Math.PI);
    return { hub: new Vector3(x, y - travel, z), turn: new Euler(-angles[i], steering, 0, 'YXZ') };
  });
}
