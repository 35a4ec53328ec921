import { PretrainedNetwork } from '../src/weights/pretrained-network.js';
import { StoredLinear } from '../src/weights/stored-layers.js';

class Layers extends PretrainedNetwork {
  constructor(shapes) {
    super();
    this.layers = shapes.map(([rows, columns]) => new StoredLinear(columns, rows));
  }
}

/** The blueprint of a network that is only a list of linear layers, with matrices of these shapes. */
export const layersOf = (...shapes) => ({ name: 'layers', create: () => new Layers(shapes) });
