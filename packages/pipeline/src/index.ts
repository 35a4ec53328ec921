export { builtInModels } from './models.js';
