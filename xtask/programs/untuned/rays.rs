#[derive(Clone, Copy)]
struct Vector {
    x: f64,
    y: f64,
    z: f64,
}

impl Vector {
    fn plus(self, other: Vector) -> Vector {
        Vector {
            x: self.x + other.x,
            y: self.y + other.y,
            z: self.z + other.z,
        }
    }
    fn times(self, scale: f64) -> Vector {
        Vector {
            x: self.x * scale,
            y: self.y * scale,
            z: self.z * scale,
        }
    }
    fn minus(self, other: Vector) -> Vector {
        Vector {
            x: self.x - other.x,
            y: self.y - other.y,
            z: self.z - other.z,
        }
    }
    fn dot(self, other: Vector) -> f64 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }
    fn unit(self) -> Vector {
        self.times(1.0 / self.dot(self).sqrt())
    }
}

struct Sphere {
    centre: Vector,
    radius: f64,
    shade: f64,
}

impl Sphere {
    fn distance(&self, origin: Vector, direction: Vector) -> Option<f64> {
        let apart = self.centre.minus(origin);
        let along = apart.dot(direction);
        let inside = self.radius * self.radius - apart.dot(apart) + along * along;
        if inside < 0.0 {
            return None;
        }
        let distance = along - inside.sqrt();
        (distance > 0.001).then_some(distance)
    }
}

fn trace(spheres: &[Sphere], origin: Vector, direction: Vector, depth: i64) -> f64 {
    let mut nearest: Option<(f64, &Sphere)> = None;
    for sphere in spheres {
        if let Some(distance) = sphere.distance(origin, direction)
            && nearest.is_none_or(|hit| distance < hit.0)
        {
            nearest = Some((distance, sphere));
        }
    }
    let Some((distance, sphere)) = nearest else {
        return 0.5 + 0.5 * direction.y;
    };
    let point = origin.plus(direction.times(distance));
    let normal = point.minus(sphere.centre).unit();
    let own = sphere.shade * normal.y.max(0.0);
    if depth == 0 {
        return own;
    }
    own + 0.5
        * trace(
            spheres,
            point,
            direction.minus(normal.times(2.0 * direction.dot(normal))),
            depth - 1,
        )
}

fn main() {
    let mut spheres = Vec::new();
    for index in 0..24 {
        let centre = Vector {
            x: (index % 6) as f64 * 2.0 - 5.0,
            y: (index / 6) as f64 * 2.0 - 3.0,
            z: 8.0 + (index % 4) as f64,
        };
        spheres.push(Sphere {
            centre,
            radius: 0.9,
            shade: (index % 5) as f64 / 5.0,
        });
    }
    let (size, eye, mut total) = (
        1200,
        Vector {
            x: 0.0,
            y: 0.0,
            z: 0.0,
        },
        0,
    );
    for row in 0..size {
        for column in 0..size {
            let aim = Vector {
                x: column as f64 / size as f64 - 0.5,
                y: row as f64 / size as f64 - 0.5,
                z: 0.8,
            };
            total += (trace(&spheres, eye, aim.unit(), 4) * 100.0) as i64;
        }
    }
    println!("{total}");
}
