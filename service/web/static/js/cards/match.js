// The match in play. The service deals every draw up to the next choice of break; here they are turned over one by one.
import { post } from "../lib/api.js";
import { keep, kept, shelf } from "./shelf.js";

export class CardMatch {
  /** `pairing` is {players, deck, race_to, big_breaks}. With no seed, the service picks one. */
  static async start(pairing, seed = null) {
    const match = new CardMatch(pairing);
    await match.#deal({ seed });
    match.#show(0);
    return match;
  }

  /** The match that this browser left off, or else one between two cards of like skill. */
  static async resume() {
    if (kept.match) {
      const { pairing, seed, breakers, shown } = kept.match;
      const match = new CardMatch(pairing);
      try {
        await match.#deal({ seed, breakers });
        match.#show(shown);
        return match;
      } catch (error) {
        if (error.status !== 422) throw error;
      }
    }
    const bySkill = [...shelf.generated].sort((one, other) => one.runs.at(-1) - other.runs.at(-1));
    const first = Math.floor(Math.random() * (bySkill.length - 1));
    return CardMatch.start({ players: bySkill.slice(first, first + 2), deck: kept.deck });
  }

  constructor(pairing) {
    this.pairing = pairing;
    this.names = pairing.players.map((card) => card.name);
  }

  get steps() {
    return this.transcript.steps.slice(0, this.shown);
  }

  get standing() {
    return this.steps.at(-1)?.after ?? this.transcript.start;
  }

  /** The boxes of the scoresheet so far. */
  get games() {
    const { score } = this.standing;
    const { scoresheet, breakers } = this.transcript;
    return breakers
      .slice(0, this.#gamesBegun())
      .map((breaker, game) => (game < score[0] + score[1] ? scoresheet[game] : { breaker }));
  }

  draw() {
    if (!["choice", "over"].includes(this.standing.phase)) this.#show(this.shown + 1);
  }

  back() {
    this.#show(Math.max(0, this.shown - 1));
  }

  async choose(breaker) {
    const shown = this.shown;
    await this.#deal({ breakers: [...this.#breakersSoFar(), breaker] });
    this.#show(shown + 1);
  }

  async finish() {
    await this.#deal({ breakers: this.#breakersSoFar(), to_end: true });
    this.#show(Number.POSITIVE_INFINITY);
  }

  #gamesBegun() {
    return this.steps.filter((step) => step.phase === "choice").length;
  }

  #breakersSoFar() {
    return this.transcript.breakers.slice(0, this.#gamesBegun());
  }

  async #deal(request) {
    this.transcript = await post("/break-and-run/play", { ...this.pairing, seed: this.transcript?.seed, ...request });
  }

  #show(count) {
    const { seed, breakers, steps } = this.transcript;
    this.shown = Math.min(count, steps.length);
    keep({ match: { pairing: this.pairing, seed, breakers, shown: this.shown } });
  }
}
