typedef struct {
    float position;
    float velocity;
    int steps;
} particle;

kernel void advance(global particle *particles)
{
    global particle *own = &particles[get_global_id(0)];
    own->position += 2.0f * own->velocity;
    own->steps += 1;
}
