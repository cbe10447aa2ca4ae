// A funnel full of sand over a flat floor. Its hole is at columns 59 and 60 of row 70.
import "rigs" as rigs;

flat_world(120, 120, 110);
rigs::funnel(59, 70, 60);
for row in 0..48 {
    rect(59 - row / 2, 70 - row, 60 + row / 2, 70 - row, SAND);
}
