/** The colours of a sky and of its light. */
export interface Weather {
  zenith: string;
  horizon: string;
  cloud: string;
  sun: string;
  skyLight: string;
  bouncedLight: string;
  toSun: [number, number, number];
  /** Whether there is no air, and so no haze, cloud or daylight sky. */
  space?: boolean;
}

const day: Weather = {
  zenith: '#2f86f0',
  horizon: '#bfe0fb',
  cloud: '#ffffff',
  sun: '#fff1dc',
  skyLight: '#d5e4ff',
  bouncedLight: '#f3ece2',
  toSun: [-0.55, 0.75, 0.36],
};

const weathers = new Map<unknown, Weather>([
  ['stars', { ...day, horizon: '#070a16', space: true }],
  [
    'sunset',
    {
      zenith: '#4a5fc1',
      horizon: '#ffc49b',
      cloud: '#ffd9cf',
      sun: '#ffdcb4',
      skyLight: '#ebe6ff',
      bouncedLight: '#ffe6da',
      toSun: [-0.8, 0.52, 0.25],
    },
  ],
  [
    'night',
    {
      zenith: '#0a1233',
      horizon: '#2c3d74',
      cloud: '#43548c',
      sun: '#c9d6fa',
      skyLight: '#a9b4e6',
      bouncedLight: '#8f90bd',
      toSun: [0.5, 0.7, -0.5],
    },
  ],
]);

export function weatherNamed(name: unknown): Weather {
  return weathers.get(name) ?? day;
}
