// The peer of tscatter: prints how many points it packs into a square of 1567 spacings, and its seconds.
const Sampling = require("fast-2d-poisson-disk-sampling");

const began = performance.now();
const points = new Sampling({shape: [1567, 1567], radius: 1, tries: 30}).fill();
console.log(points.length, (performance.now() - began) / 1000);
