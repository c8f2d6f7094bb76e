import * as fb from '../generated/fb.js';
import type { Controller } from '../types.js';
import { list, required, vec3 } from '../wire.js';

export function readController(controller: fb.Controller | null): Controller | undefined {
  const kind = <T>(table: T): T => required(controller?.kind(table) as T | null);
  switch (controller?.kindType()) {
    case fb.ControllerKind.Direct: {
      const direct = kind(new fb.Direct());
      return {
        type: 'direct',
        maxForce: direct.maxForce(),
        maxTorque: direct.maxTorque(),
        maxImpulse: direct.maxImpulse(),
        maxAngularImpulse: direct.maxAngularImpulse(),
      };
    }
    case fb.ControllerKind.Ship: {
      const ship = kind(new fb.Ship());
      return { type: 'ship', maxSpin: vec3(ship.maxSpin()), maxSpeed: ship.maxSpeed() };
    }
    case fb.ControllerKind.Character: {
      const character = kind(new fb.Character());
      return { type: 'character', speed: character.speed(), runSpeed: character.runSpeed() };
    }
    case fb.ControllerKind.Car: {
      const car = kind(new fb.Car());
      return {
        type: 'car',
        wheels: list(car, car.wheelsLength(), (i) => car.wheels(i)).map((wheel) => ({
          position: vec3(wheel.position()),
          steers: wheel.steers(),
        })),
        wheelRadius: car.wheelRadius(),
        suspensionTravel: car.suspensionTravel(),
        suspensionFrequency: car.suspensionFrequency(),
        boost: car.boost(),
        maxSpeed: car.maxSpeed(),
      };
    }
    default:
      return undefined;
  }
}
