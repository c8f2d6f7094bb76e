// The games of a server that admits guests: its front page, and a way from one game to another.
import { addressOf } from '../join.js';
import { asNumber, asObject, asText } from '../settings.js';
import { byId, element } from './dom.js';

/** Each game's name gives its link a colour. */
function hueOf(name: string): number {
  return [...name].reduce((hue, letter) => (hue * 37 + letter.charCodeAt(0)) % 360, 0);
}

function linkTo(game: unknown): HTMLElement {
  const [name, players] = [asText(asObject(game).name), asNumber(asObject(game).players)];
  const link = element(
    'a',
    { href: addressOf({ game: name }) },
    element('b', {}, name),
    element('span', {}, players ? `${players} playing` : 'Play'),
  );
  link.style.setProperty('--hue', String(hueOf(name)));
  return link;
}

/** Empty if the server has no such list, as when it wants tokens. */
export async function gameLinks(): Promise<HTMLElement[]> {
  try {
    const { games } = asObject(await (await fetch('games')).json());
    return Array.isArray(games) ? games.map(linkTo) : [];
  } catch {
    return [];
  }
}

export async function showGames(): Promise<void> {
  const card = byId('games') as HTMLDetailsElement;
  const fill = async (): Promise<void> => {
    const links = await gameLinks();
    byId('game-list').replaceChildren(...links);
    card.hidden = links.length === 0;
  };
  // One who asked for nothing in particular is shown the choice, until they begin to play.
  card.open = location.search === '';
  addEventListener('keydown', ({ target }) => (card.open &&= target !== document.body));
  for (const id of ['view', 'touch'])
    byId(id).addEventListener('pointerdown', () => (card.open = false));
  await fill();
  card.addEventListener('toggle', () => card.open && void fill());
}
