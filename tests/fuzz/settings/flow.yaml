---
{"device": auto, memory: {mode: GPU}, memory.batch: &a 9}
