import type { Body, Client, Input } from '@fulcrum/client';

import type { Look } from '../view/cameras/look.js';
import type { Button, Devices } from './devices.js';

export interface Action extends Button {
  label: string;
  /** What it adds to the input's buttons while it is held. */
  bit?: number;
  /** On a touch screen a tap leaves it down until the next, which frees the thumb for another. */
  latches?: boolean;
}

export interface HelpRow {
  label: string;
  keys: string[];
  pad?: string;
}

export interface Situation {
  client: Client;
  body: Body;
  devices: Devices;
  /** The camera's turn about the vertical, in radians. */
  heading: number;
  /** In the first and third person, the player's gaze, in whose frame the heading is. */
  look?: Look;
  /** Whether one of the scheme's actions has gone down since the last reading. */
  pressed: (action: Action) => boolean;
}

/** How the devices drive one kind of controller. */
export interface Scheme {
  /** What the movement keys and the left stick do, for the help; or a row for each use. */
  move: string | HelpRow[];
  /** What the stick of a touch screen does; empty if there is none. */
  stick: string;
  actions: Action[];
  /** For the movement keys that the stick does not stand in for. */
  touchButtons?: Action[];
  read(situation: Situation): Input;
}
