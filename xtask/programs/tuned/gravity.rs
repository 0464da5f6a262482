#[derive(Clone, Copy)]
struct Vector {
    x: f64,
    y: f64,
    z: f64,
}

impl Vector {
    fn plus(self, other: Vector, scale: f64) -> Vector {
        Vector {
            x: self.x + other.x * scale,
            y: self.y + other.y * scale,
            z: self.z + other.z * scale,
        }
    }

    fn squared(self) -> f64 {
        self.x * self.x + self.y * self.y + self.z * self.z
    }
}

struct Body {
    position: Vector,
    velocity: Vector,
    mass: f64,
}

fn step(bodies: &mut [Body], time: f64) {
    for i in 0..bodies.len() {
        for j in i + 1..bodies.len() {
            let apart = bodies[i].position.plus(bodies[j].position, -1.0);
            let squared = apart.squared() + 0.01;
            let pull = time / (squared * squared.sqrt());
            bodies[i].velocity = bodies[i].velocity.plus(apart, -bodies[j].mass * pull);
            bodies[j].velocity = bodies[j].velocity.plus(apart, bodies[i].mass * pull);
        }
    }
    for body in bodies {
        body.position = body.position.plus(body.velocity, time);
    }
}

fn body(index: i64) -> Body {
    let position = Vector {
        x: (index % 5) as f64,
        y: (index * 7 % 11) as f64,
        z: (index * 3 % 13) as f64,
    };
    Body {
        position,
        velocity: Vector {
            x: 0.0,
            y: 0.0,
            z: 0.0,
        },
        mass: 1.0 + (index % 3) as f64,
    }
}

fn main() {
    let mut bodies: Vec<Body> = (0..24).map(body).collect();
    for _ in 0..150_000 {
        step(&mut bodies, 0.0001);
    }
    println!(
        "{:.6}",
        bodies
            .iter()
            .map(|body| body.mass * body.velocity.squared())
            .sum::<f64>()
    );
}
